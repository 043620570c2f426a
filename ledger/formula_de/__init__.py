"""The league secretary's commands: import, correcting a race, and the grid."""
