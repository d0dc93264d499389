"""Word boxes from interest areas, pictures and fonts."""
