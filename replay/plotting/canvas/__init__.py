"""What any chart is drawn with: type, colours, marks, axes and legends."""
