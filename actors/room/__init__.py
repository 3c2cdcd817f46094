"""The writers' room: the roles that write a microdrama, and those that assess one."""
