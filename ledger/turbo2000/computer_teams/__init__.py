"""Computer teams for `demo` and `simulate`. They read the gazette's facts, and write sheets."""
