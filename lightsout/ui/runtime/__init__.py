"""What turns messages from a page into frames for it. It knows no screen and no host."""
