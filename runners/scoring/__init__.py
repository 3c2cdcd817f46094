"""`score`: measures translated files, by code and by a judge, and compares two systems."""
