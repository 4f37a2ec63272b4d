"""Windows, trees and attention (sections 6.1 to 6.3)."""
