"""Times the real server over loopback. docs/performance.md has the method."""
