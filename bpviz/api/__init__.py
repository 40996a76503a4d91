"""What `bpviz` exports, and the results that it shares with the commands."""
