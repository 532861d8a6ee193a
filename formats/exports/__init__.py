"""What `castlist export` writes."""
