"""From fixations to words: page layout, lines, the perceptual window, visits and measures."""
