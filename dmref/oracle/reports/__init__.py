"""What a check says and stores."""
