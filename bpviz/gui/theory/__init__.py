"""The pages on generalisation: regularisation, early stopping, the likelihood and the error surface."""
