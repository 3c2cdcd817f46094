"""The two ways to run the roles: each as a Ray actor, or all in this process."""
