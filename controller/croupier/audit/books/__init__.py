"""The audit of seat credit and the wallet. It uses none of the code that keeps the books."""
