"""The Lab without its page: links in, frames out."""
