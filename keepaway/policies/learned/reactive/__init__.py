"""Policies that go from one scene to an action, as in Wai (2011): rules, and cases."""
