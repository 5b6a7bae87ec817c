-- The figures by which `compare` explains its verdict. Of a team, each is the mean of its players.

-- The players of the first bot that gbtape started, in the tape's last match.
CREATE TEMP VIEW own_players AS
SELECT DISTINCT m.player_id FROM match_connections AS m JOIN connections USING (connection)
WHERE m.kind = 'bot' AND run = (SELECT min(run) FROM connections)
  AND m.match_id = (SELECT max(match_id) FROM matches) AND m.player_id IS NOT NULL;

-- The columns of `habits`, for what is counted and is no habit.
CREATE TEMP VIEW counts (habit, sign, words) AS VALUES
    ('kills', -1, 'It makes %.1f kills a match, against %.1f.'),
    ('deaths', 1, 'It dies %.1f times a match, against %.1f.'),
    ('team kills', 1, 'It kills %.1f team-mates a match, against %.1f.'),
    ('damage dealt', -1, 'It deals %.0f damage a match, against %.0f.'),
    ('damage taken', 1, 'It takes %.0f damage a match, against %.0f.'),
    ('pickups', -1, 'It picks up %.1f items a match, against %.1f.'),
    ('speed', -1, 'It covers %.0f units a second, against %.0f.');

CREATE TEMP VIEW bot_figures AS
SELECT key, avg(value), sign < 0, words, ''
FROM player_stats, json_each(json_object(
    'kills', kills, 'deaths', deaths, 'team kills', team_kills, 'damage dealt', damage_dealt,
    'damage taken', damage_taken, 'pickups', pickups, 'speed', speed))
JOIN counts ON habit = key WHERE player_id IN own_players GROUP BY key
UNION ALL
SELECT habit || coalesce(' with the ' || weapon, ''), avg(figure), sign < 0, words, weapon
FROM coaching JOIN habits USING (habit)
WHERE name IN (SELECT name FROM coached_players WHERE player_id IN own_players)
GROUP BY habit, weapon;
