"""Who a name, a description or a pronoun stands for, within one text."""
