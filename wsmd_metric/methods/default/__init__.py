"""The default method: `aligning` makes an `Alignment`, and all else is a function of that.

`docs/method.md` defines it, and `formulas` has that page's formulas in its order.
"""
