"""What only Turbo 2000 needs beside its rules: the order desk, computer teams, its own audit."""
