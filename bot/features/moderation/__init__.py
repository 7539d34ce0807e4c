"""What admins keep out of their rankings, and members who have left."""
