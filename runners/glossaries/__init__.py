"""Series memory as the files that users keep it in."""
