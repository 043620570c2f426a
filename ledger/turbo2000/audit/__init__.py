"""What an audit checks in Turbo 2000, beyond deciding each round again."""
