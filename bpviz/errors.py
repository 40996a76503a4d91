class Refusal(Exception):
    """Input that bpviz will not take. The message is for the user, and names the place and the cause."""
