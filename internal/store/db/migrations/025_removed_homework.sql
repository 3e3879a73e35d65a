-- Format 1 forgot the course of removed homework. Its audit line has the course's slug as its last argument.
INSERT INTO course_contests (contest_id, course_id, is_removed)
SELECT a.contest_id, MIN(c.id), TRUE
FROM audit_entries a
JOIN courses c ON c.created_at <= a.happened_at
    AND LENGTH(REPLACE(LOWER(a.description), CONCAT(',"', c.slug_key, '"]'), '')) < LENGTH(LOWER(a.description))
LEFT JOIN course_contests known ON known.contest_id = a.contest_id
WHERE a.action = 'homework_removed' AND known.contest_id IS NULL
GROUP BY a.contest_id;
