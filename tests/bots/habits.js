/* A bot for the tests. Its argument names its habit. */
'use strict';

const crypto = require('crypto');
const net = require('net');
const readline = require('readline');

const ANSWERS = { HELLO_BOT: 'READY', PASSWORD: 'PASSWORD {Password sesame}', EHS: 'INIT {Name Js}' };
const game = net.connect(Number(process.env.GBTAPE_PORT), process.env.GBTAPE_HOST);

function turn() {
    const amount = Math.floor(Math.random() * 60000) + crypto.randomInt(1000) + (Date.now() % 1000);

    game.write(`ROTATE {Amount ${amount}}\r\n`);
}

/* Each is called with every batch's number. */
const habits = {
    interval(batch) {
        if (batch === 1) setInterval(turn, 20);
    },
    throw(batch) {
        if (batch === 3) habits.enemy.aim();
    },
    timeout() {
        setTimeout(turn, Math.random() * 15);
    },
};

let batches = 0;
readline
    .createInterface({ input: game })
    .on('line', (line) => {
        const type = line.split(' ')[0];

        if (type in ANSWERS) game.write(`${ANSWERS[type]}\r\n`);
        if (type === 'END') habits[process.argv[2]](++batches);
    })
    .on('close', () => process.exit(0));
