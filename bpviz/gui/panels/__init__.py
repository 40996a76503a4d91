"""The side panel and the bars round the views."""
