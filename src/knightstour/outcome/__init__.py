"""How a question ends without a tour: errors, reasons, and the advice and words that they are made of."""
