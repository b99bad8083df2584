# The forward RMS norms' epsilon.
attrs:
  epsilon: {type: float, default: 1e-6, doc: Added to the mean square.}

rules:
  epsilon-not-negative:
    require: epsilon >= 0
    message: "epsilon is {epsilon}, but can't be negative"
    suggest: {epsilon: 1e-6}
    says: [Epsilon less than zero, epsilon should not be less than zero]
    fails: {epsilon: -1e-6}
