"""Trains a method and searches its parameters and length with Optuna."""
