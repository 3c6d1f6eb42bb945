"""What `floodloss worker` turns into, once it has found the services."""

import os
import sys

from floodloss.workers.app import run

if __name__ == "__main__":
    run(os.environ["FLOODLOSS_DATABASE_URL"], os.environ["FLOODLOSS_BROKER_URL"], int(sys.argv[1]))
