"""All that judges a tour or a proof. It shares nothing with the engines."""
