"""The story as a folder of Markdown notes with their pictures, in a zip."""
