"""The site: settings, URLs, the command line, the server, backups and the demo."""

__version__ = "0.3.0"
