"%q does not say when a test is shown. Use always, after_due, after_release or never.": "%q 不是测试点的公开时间。请使用 always、after_due、after_release 或 never。"
