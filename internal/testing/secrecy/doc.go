// Package secrecy holds the tests of what must stay secret where two features meet: the known cases, and a
// property over random histories.
package secrecy
