"""The methods of imitation that make no clone, named where neither family need be imported."""

RULE_METHODS = ("rules", "descriptive")
REACTIVE_METHODS = (*RULE_METHODS, "cases")
