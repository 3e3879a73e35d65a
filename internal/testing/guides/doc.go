// Package guides follows the manual's guides in a browser, as their readers would. A walk can press only what its guide
// names in bold, and must meet all that the guide names, so neither can change without the other.
//
// With WRITE_PICTURES=1, as make pictures sets it, each is walked in every language and its pictures are written anew.
package guides
