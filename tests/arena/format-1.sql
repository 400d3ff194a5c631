-- A database as format 1 stores it. Every later release must open it.
PRAGMA application_id = 1262639681;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE conditions (
    id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, spec TEXT NOT NULL,
    version TEXT NOT NULL, options TEXT NOT NULL, code TEXT NOT NULL, timeout REAL);
INSERT INTO "conditions" VALUES(1,'86a6bcc0e4b4fb1fb9fc3164fe6be8e9','scrabble','0.1.0','{"lexicon": "enable"}','"kibitz.scrabble.players.contest:Scrabble"',NULL);
CREATE TABLE files (sha256 TEXT PRIMARY KEY, name TEXT NOT NULL, zlib BLOB NOT NULL);
CREATE TABLE games (
    match INTEGER NOT NULL REFERENCES matches, number INTEGER NOT NULL, points REAL NOT NULL,
    score_a NUMERIC, score_b NUMERIC, cpu_a REAL NOT NULL, cpu_b REAL NOT NULL,
    forfeit TEXT, moves TEXT NOT NULL, PRIMARY KEY (match, number)) WITHOUT ROWID;
INSERT INTO "games" VALUES(1,1,0.0,340,431,1.13492235684659894222e-03,7.52031643153401206311e-04,NULL,'8D BENNETS
J2 WAUCHT.
3G HEW.BLE
2B TRAINER
7D ANION
6B EULOGY
A1 OSE
D1 Q.TS
5E TA
H1 D..G
5J .ORIA
N5 .ZIDE
M7 PIP
L8 YODLER
10J KI.s
L1 VA.O.
13I FIb.IL
O7 AS
J12 M.XT
15G COU.EAU
1L .END
N11 JO.E
9K M...
C2 .IA
F4 F....
B6 .RR');
INSERT INTO "games" VALUES(1,2,1.0,490,406,4.30459166406369972673e-04,4.96242833593630141078e-04,NULL,'8D BENNETS
J2 WAUCHT.
3G HEW.BLE
2B TRAINER
5D ANIONI.
1G YOU
-AIOOQ
E7 S.LVEDGE
10A ESTI.ATE
15A ROOMS
A5 GOODI.
B6 FRO
4B QAT
12A JIVe.
H10 .YELID
L1 ZI.Ch
1A PEAK
1L .ARF
13G U.PANIM
14J XU
15H .OE');
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, conditions INTEGER NOT NULL REFERENCES conditions,
    a INTEGER NOT NULL REFERENCES players, b INTEGER NOT NULL REFERENCES players,
    seed TEXT NOT NULL, tuning INTEGER NOT NULL, started TEXT NOT NULL,
    UNIQUE (conditions, a, b, seed));
INSERT INTO "matches" VALUES(1,1,1,2,'1',0,'2026-12-25T11:19:45+00:00');
CREATE TABLE players (
    id INTEGER PRIMARY KEY, fingerprint TEXT NOT NULL, spec TEXT NOT NULL,
    version TEXT NOT NULL, options TEXT NOT NULL, code TEXT NOT NULL, UNIQUE (fingerprint, spec));
INSERT INTO "players" VALUES(1,'11250b02af7e78c98959f2c15772b865','scrabble:greedy','0.1.0','{}','"kibitz.scrabble.players.static:Greedy"');
INSERT INTO "players" VALUES(2,'0e982a2a42e13000345bfbba36cdafd4','scrabble:static','0.1.0','{}','"kibitz.scrabble.players.static:Static"');
CREATE TABLE unfinished (command TEXT PRIMARY KEY, seed TEXT NOT NULL);
COMMIT;
