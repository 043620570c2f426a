"""What people type and mail, turned into orders. Syntax only: the rules do the judging."""
