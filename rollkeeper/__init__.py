"""The site: settings, URLs, the server, backups, campaign archives and the demo."""
