"""The problem's relatives: uncrossed paths, magic tours, verse and the gallery."""
