"""Files that ship with Plyground. README.md here gives the origin and licence of each."""
