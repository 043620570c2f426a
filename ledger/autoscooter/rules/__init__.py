"""The rules of Autoscooter: docs/autoscooter.md."""
