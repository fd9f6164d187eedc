% The first rule that fires gives the action. If none does, the closest is used. The counts are over
% 266 scenes of krislet.lsf.gz.
:- set(role, right). :- set(senses, picture). :- set(level, command). :- set(pace, picture).

% If the direction to the ball is not 0 degrees, turn by the direction to the ball.
% It decides 74 scenes, and the teacher did so in 97.3%.
action(S, turn(Direction)) :-
    direction(S, self, ball, Direction),
    Direction =\= 0.

% If it sees the ball, dash with a power of 10 times the distance to the ball.
% It decides 175 scenes, and the teacher did so in 99.4%.
action(S, dash(Amount)) :-
    distance(S, self, ball, Distance),
    Amount is 10 * Distance.

% Otherwise, turn by 40.
% It decides 17 scenes, and the teacher did so in 100.0%.
action(_, turn(40)).
