"""Finding in a teacher's commands the moves that it makes, with their anchors and effects."""
