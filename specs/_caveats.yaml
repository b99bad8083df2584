# Why a rule is only a warning. `later` needs a later source that lifts the limit on the rule's chips.
caveats:
  later: CANN 8.5.0.alpha001 refuses this; later releases accept it.
  docs: Only upstream's documentation asks for this; its code does not check it.
