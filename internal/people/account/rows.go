package account

// The views through which other packages' queries read this one's tables.
const (
	// UserRows has what everyone may know of each user.
	UserRows = "(SELECT id, name, name_key, display_name, avatar, role FROM users)"
	// AccountRows also has what only those who made an account may know of it. One who signs in elsewhere lacks no password.
	AccountRows = `(SELECT id, name, email, origin,
		(password_hash = '' AND NOT EXISTS (SELECT 1 FROM identities i WHERE i.user_id = users.id)) AS lacks_password FROM users)`
	// AddressRows has the addresses that users have signed in from.
	AddressRows = "(SELECT user_id, address, seen_at FROM user_addresses)"
)
