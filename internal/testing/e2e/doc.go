// Package e2e holds the tests that drive a whole site from outside. It has no code of its own.
package e2e
