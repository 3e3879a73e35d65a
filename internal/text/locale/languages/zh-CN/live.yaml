"There is no view named %q. Use public or jury.": "没有名为 %q 的视图。请使用 public 或 jury。"
"This server is shutting down. Try again in a moment.": "服务器正在关闭，请稍后重试。"
"The board is still loading. Try again in a moment.": "榜单仍在加载，请稍后重试。"
