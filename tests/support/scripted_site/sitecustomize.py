"""On PYTHONPATH, this adds the scripted suite to every benchwiz process, the detached runner included."""

import os

import wizard.suites

wizard.suites.__path__.append(os.path.join(os.path.dirname(__file__), "suites"))
