FROM docker.io/library/busybox:1.37
COPY www /www
EXPOSE 8080
# Podium puts the team's flag into FLAG.
CMD echo "$FLAG" > /www/back-room.txt && exec httpd -f -p 8080 -h /www
